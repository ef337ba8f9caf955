"""`tessera compare`: the verdict, the limits, the metrics and the diff image."""

import json
from pathlib import Path

import numpy as np
import png
import pytest
from harness import pixels, run, shared
from PIL import Image


def put(name, array):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(np.clip(np.rint(array), 0, 255).astype("u1")).save(name, compress_level=1)
    return name


def compare(expected, actual, *options):
    result = run("compare", put("a.png", expected), put("b.png", actual), "--json", *options, status=None)
    report = json.loads(result.stdout)
    assert result.returncode == (0 if report["passed"] else 1)
    return report


def flat(colour, width=64, height=48):
    return np.full((height, width, len(colour)), colour, float)


FOUR_SAMPLES = [(0.375, 0.125), (0.875, 0.375), (0.125, 0.625), (0.625, 0.875)]


def drawing(seed, samples, shift=0.0, rings=0, zoom=1.0, ink=1.0):
    """Thin rings beside a solid disc, sampled as a rasteriser would."""
    random = np.random.default_rng(seed)
    paper, colour = random.uniform(0, 40, 3), random.uniform(140, 240, 3)
    centre, pitch = random.uniform(80, 100, 2), 70 / (random.integers(5, 12) + rings)
    cover = np.zeros((180, 280))
    for dx, dy in samples:
        y, x = np.mgrid[:180, :280]
        x, y = x + dx - shift - centre[0], y + dy - shift - centre[1]
        radius = np.hypot(x, y * 1.2)
        cover += ((radius < 70 * zoom) & (radius % (pitch * zoom) < 1.2)) | (np.hypot(x - 130, y) < 30 * zoom)
    return paper + (cover / len(samples))[..., None] * (colour * ink - paper)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("samples", [[(0.5, 0.5)], FOUR_SAMPLES], ids=["aliased", "antialiased"])
def test_forgives_sampling_and_catches_edits(seed, samples):
    golden = drawing(seed, samples)
    assert compare(golden, drawing(seed, samples, shift=1 / 32))["verdict"] == "equivalent"
    assert compare(golden, drawing(seed, [(x, 1 - y) for x, y in samples]))["passed"]
    assert compare(golden, golden + np.random.default_rng(seed).integers(-1, 2, golden.shape))["passed"]
    for edit in [{"rings": 1}, {"zoom": 1.03}, {"shift": 1}, {"ink": 0.9}, {"ink": np.array([1, 0.93, 1])}]:
        changed = drawing(seed, samples, **edit)
        forwards, backwards = compare(golden, changed), compare(changed, golden)
        assert not forwards["passed"], edit
        assert (forwards["severity"], forwards["where"]) == (backwards["severity"], backwards["where"])


def test_every_public_verdict():
    wrong = []
    images = sorted(shared("verdicts").glob("*/*-*.png"))
    for image in images:
        if run("compare", image.parent / "golden.png", image, status=None).returncode != image.name.startswith("changed"):
            wrong.append(image)
    assert len(images) == 198 and not wrong


def test_facets_fail_although_they_stay_within_their_neighbours_range():
    y, x = np.mgrid[:200, :200]
    def shading(x, y):
        return np.repeat((128 + 90 * np.sin(x / 20) * np.cos(y / 23))[..., None], 3, -1)
    smooth, faceted = shading(x, y), shading(x // 3 * 3 + 1, y // 3 * 3 + 1)
    assert compare(smooth, shading(x + 1 / 32, y) + np.random.default_rng(1).integers(-1, 2, smooth.shape))["passed"]
    assert not compare(smooth, faceted)["passed"] and not compare(faceted, smooth)["passed"]


def test_gives_the_reason():
    golden = drawing(0, FOUR_SAMPLES)
    assert compare(golden, golden)["verdict"] == "identical"
    assert compare(golden, golden * 0.9)["reason"] == "darker"
    assert compare(golden, golden + [0, 6, 0])["reason"] == "tinted, with more green"
    assert compare(golden, drawing(0, [(0.5, 0.5)]))["reason"] == "sharper or noisier"
    assert compare(flat([128] * 3, 1, 1), flat([148] * 3, 1, 1))["reason"] == "brighter"
    assert compare(flat([0, 0, 0, 255]), flat([0, 0, 0, 0]))["reason"] == "more transparent"
    assert compare(flat([9] * 3), flat([9] * 3, 64, 47), "--diff", "d.png")["reason"] == "the size is 64x47, not 64x48"
    y, x = np.mgrid[:300, :300]
    waves = [128 + 100 * np.sin((x - shift) / 3)[..., None] * np.sin(y / 4)[..., None] * [1, 1, 1] for shift in (0, 0.9)]
    assert compare(*waves)["reason"] == "shifted right"


def test_one_step_is_rounding_and_two_are_a_tint():
    assert compare(flat([100] * 3), flat([101] * 3))["passed"]
    assert not compare(flat([100] * 3), flat([100, 100, 102]))["passed"]


@pytest.mark.parametrize("x, y", [(0, 0), (223, 95), (3838, 2158)])
def test_finds_a_speck_in_a_huge_image(x, y):
    golden = np.full((2160, 3840, 3), 60, "u1")
    speckled = golden.copy()
    speckled[y : y + 2, x : x + 2] = 90
    assert compare(golden, speckled)["regions"] == [[x, y, 2, 2]]


def test_finds_a_missing_thin_line_and_a_coloured_speck_among_lines():
    lined = flat([30] * 3, 400, 300)
    lined[100, 50:90] = 120
    assert compare(lined, flat([30] * 3, 400, 300))["where"] == [50, 100, 40, 1]
    stripes = flat([255] * 3)
    stripes[::2] = 0
    speckled = stripes.copy()
    speckled[10:13, 20:23] = [200, 60, 90]
    assert compare(stripes, speckled)["where"] == [20, 10, 3, 3]


def test_an_edge_on_the_pixel_grid_may_fall_either_way_but_not_move():
    def box(right):
        image = flat([20] * 3, 200, 200)
        image[40:160, 40:right] = 220
        return image

    assert compare(box(150), box(151))["passed"]
    assert not compare(box(150), box(152))["passed"]


def test_colour_counts_as_far_as_it_is_opaque():
    assert compare(flat([255, 0, 0, 0]), flat([0, 0, 255, 0]))["passed"]
    assert not compare(flat([255, 0, 0, 0]), flat([0, 0, 255, 0]), "--exact")["passed"]
    assert not compare(flat([255, 0, 0, 40]), flat([0, 0, 255, 40]))["passed"]
    assert compare(flat([1, 2, 3]), flat([1, 2, 3, 255]), "--exact")["verdict"] == "identical"


def test_explicit_limits():
    golden, changed = flat([100] * 3, 20, 10), flat([100] * 3, 20, 10)
    changed[0, :4, 0] = [105, 105, 110, 90]
    report = compare(golden, changed, "--exact")
    assert (report["differing_pixels"], report["worst_error"], report["mean_error"]) == (4, 10, 30 / 200)
    for options, passed in [
        ("--max-channel-difference 10", True),
        ("--max-channel-difference 9", False),
        ("--max-differing-pixels 4", True),
        ("--max-differing-pixels 3", False),
        ("--max-differing-percent 2", True),
        ("--max-differing-percent 1.9", False),
        ("--max-channel-difference 5 --max-differing-pixels 2", True),
        ("--max-differing-pixels 4 --max-differing-percent 1", False),
    ]:
        assert compare(golden, changed, *options.split())["passed"] == passed, options


def test_exact_sees_all_16_bits():
    for name, value in [("a.png", 30000), ("b.png", 30001)]:
        png.from_array([[value] * 4] * 4, "L;16").save(name)
    run("compare", "a.png", "b.png")
    run("compare", "a.png", "b.png", "--exact", status=1)


def test_ignores_regions_and_masks():
    golden, changed, mask = flat([50] * 3), flat([50] * 3), flat([0] * 3)
    changed[10:20, 30:40] = mask[10:20, 30:40] = 255
    assert compare(golden, changed, "--ignore", "30,10,10,10", "--exact", "--metrics")["flip"] == 0
    assert compare(golden, changed, "--ignore", "30,10,5,10")["where"] == [35, 10, 5, 10]
    assert compare(golden, changed, "--ignore-mask", put("mask.png", mask), "--exact")["passed"]


@pytest.mark.parametrize(
    "options, words",
    [
        ("--ignore 1,2,3", "X,Y,WIDTH,HEIGHT"),
        ("--ignore 100,0,5,5", "not in the 64x48 image"),
        ("--ignore 0,0,64,48", "every pixel is ignored"),
        ("--ignore-mask small.png", "the mask is 8x8"),
        ("--exact --max-differing-pixels 1", "give one of them"),
        ("--max-channel-difference 300", "0 to 255"),
        ("--diff ./a.png", "would replace this input"),
    ],
)
def test_refuses_options_that_cannot_be_meant(options, words):
    put("small.png", flat([0] * 3, 8, 8))
    assert words in run("compare", put("a.png", flat([5] * 3)), "a.png", *options.split(), status=2).stderr


def test_diff_image_marks_failures_red_and_leaves_the_rest_grey():
    golden = flat([0, 90, 200], 300, 200)
    changed = golden.copy()
    changed[50:54, 60:64] = 255
    changed[150, 250] += 40
    compare(golden, changed, "--diff", "diff.png")
    diff = pixels("diff.png")
    assert tuple(diff[51, 61]) == (228, 0, 43, 255) and tuple(diff[150, 250]) == (255, 176, 0, 255)
    assert len(set(diff[120, 10, :3])) == 1


def test_psnr_and_ssim_of_flat_images():
    report = compare(flat([100] * 3), flat([110] * 3), "--metrics")
    assert report["psnr"] == pytest.approx(20 * np.log10(255 / 10), abs=1e-3)
    assert report["ssim"] == pytest.approx((2 * 100 * 110 + 2.55**2) / (100**2 + 110**2 + 2.55**2), abs=1e-3)


def test_ssim_follows_its_definition():
    a = np.rint(drawing(1, FOUR_SAMPLES))
    b = np.rint(drawing(1, FOUR_SAMPLES, shift=0.5))
    weights = np.exp(-np.arange(-5, 6) ** 2 / 4.5)

    def mean(image):
        for axis in (0, 1):
            image = np.lib.stride_tricks.sliding_window_view(image, 11, axis) @ (weights / weights.sum())
        return image

    both, each = mean(a) * mean(b), mean(a) ** 2 + mean(b) ** 2
    local = (2 * both + 2.55**2) / (each + 2.55**2) * (2 * (mean(a * b) - both) + 7.65**2)
    local /= mean(a * a + b * b) - each + 7.65**2
    assert compare(a, b, "--metrics")["ssim"] == pytest.approx(local.mean(), abs=1e-4)


def test_flip_meets_the_published_score():
    folder = shared("images/flip")
    result = run("compare", folder / "tree-ref.png", folder / "tree-test.png", "--metrics", "--json", status=1)
    assert json.loads(result.stdout)["flip"] == pytest.approx(0.133285, abs=0.001)


def test_folders_go_on_past_a_broken_file():
    for name in ["a/same.png", "b/same.png", "a/sub/dim.png", "a/gone.png", "b/new.png", "a/cut.png"]:
        put(name, flat([90] * 3))
    put("b/sub/dim.png", flat([70] * 3))
    Path("b/cut.png").write_bytes(Path("a/cut.png").read_bytes()[:-5])
    report = json.loads(run("compare", "a", "b", "--json", "--diff", "diffs", status=2).stdout)
    assert [image["verdict"] for image in report["images"]] == ["error", "missing", "extra", "identical", "tint"]
    assert list(Path("diffs").rglob("*.png")) == [Path("diffs/sub/dim.png")]
    assert "4 passed, 0 failed" in run("compare", "a", "a").stdout
    assert "outside them" in run("compare", "a", "b", "--diff", "b", status=2).stderr
    Path("empty").mkdir()
    assert "no images" in run("compare", "empty", "empty", status=2).stderr


def test_scattered_pixels_along_edges_are_no_tint_though_all_lean_one_way():
    golden = flat([60] * 3, 640, 480)
    golden[::8] = 140
    fought = golden.copy()
    fought[::16, ::16] = 190
    assert compare(golden, fought)["passed"]
    fought[::8] = 150
    assert compare(golden, fought)["reason"] == "brighter"


def test_nearly_level_lines_may_step_a_few_pixels_sooner():
    def lines(lift):
        image, x = flat([20] * 3, 400, 300), np.arange(400)
        for top in np.arange(20, 260, 12.37):
            image[(top + x / 70 + lift).astype(int), x] = 230
        return image

    assert compare(lines(0), lines(1 / 32))["passed"]
