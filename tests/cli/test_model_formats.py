"""What each format's files look like when drawn."""

import math
from pathlib import Path

import numpy as np
import pytest
from harness import render, run, shared
from model_files import (BACKGROUND, BLUE, GREEN, QUARTERS, RED, SQUARE, SQUARE_OBJ, YELLOW, binary_stl, front_scene,
                         gltf, image_file, messages, package_3mf, quarters, square_gltf, square_obj, write)
from probes import to_srgb

ASSIMP_MODELS = Path("/usr/share/assimp/models")


def assimp_model(name):
    if not (ASSIMP_MODELS / name).exists():
        pytest.skip("needs Debian's assimp-testmodels")
    return ASSIMP_MODELS / name


def test_mtl_colour_is_srgb():
    assert np.allclose(quarters(square_obj("Kd 0.2 0.4 0.8"))[0], (51, 102, 204), atol=1)


def test_alpha_in_a_texture_or_an_opacity_map_cuts_holes():
    expected = [RED, BACKGROUND, BLUE, YELLOW]
    write("holes.png", image_file([(*color, 0 if color == GREEN else 255) for color in QUARTERS]))
    assert quarters(square_obj("map_Kd holes.png")) == expected
    write("map.png", image_file())
    write("mask.png", image_file([(255,) * 3, (0,) * 3, (255,) * 3, (255,) * 3]))
    assert quarters(square_obj("map_Kd map.png\nmap_d mask.png")) == expected


def test_missing_and_zero_normals_shade_like_right_ones():
    tilted = [[-1, -1, 0], [1, -1, -1], [0, 1, 0.5]]
    normal = np.cross(np.subtract(tilted[1], tilted[0]), np.subtract(tilted[2], tilted[0]))
    vertices = "".join("v {} {} {}\n".format(*corner) for corner in tilted)
    right = write("right.obj", vertices + "vn {} {} {}\nf 1//1 2//1 3//1\n".format(*normal))
    expected = render(front_scene(right, shading="pbr"))
    for model in [write("none.obj", vertices + "f 1 2 3\n"), binary_stl("zero.stl", [tilted], b"solid part"),
                  gltf("none.gltf", [tilted], {"attributes": {"POSITION": 0}})]:
        assert np.abs(render(front_scene(model, shading="pbr")) - expected).max() <= 1, model


def test_gltf_webp_third_uv_set_and_texture_transform():
    write("map.webp", image_file(kind="WEBP", lossless=True))
    webp = [{"extensions": {"EXT_texture_webp": {"source": 0}}}]
    assert quarters(square_gltf("a.gltf", "map.webp", {"texCoord": 2}, "TEXCOORD_2", textures=webp)) == QUARTERS
    # A quarter turn takes (u, v) to (v, -u).
    turned = {"extensions": {"KHR_texture_transform": {"rotation": math.pi / 2}}}
    assert quarters(square_gltf("a.gltf", "map.webp", turned)) == [BLUE, RED, YELLOW, GREEN]


@pytest.mark.parametrize("fields", [{}, {"level": 2}])
def test_gltf_texture_on_the_second_uv_set_alone(fields):
    write("map.png", image_file())
    assert quarters(square_gltf("a.gltf", "map.png", {"texCoord": 1}, "TEXCOORD_1"), **fields) == QUARTERS


def test_a_texture_without_coordinates_is_reported():
    write("map.png", image_file())
    assert "lacks the texture coordinates" in messages(square_gltf("a.gltf", "map.png", {"texCoord": 1}))
    assert messages(square_gltf("a.gltf", "map.png")) == ""


@pytest.mark.parametrize("level", [1, 4])
def test_gltf_vertex_colours_blend_as_linear_light(level):
    ramp = [[0, 0, 0], [1, 1, 1], [1, 1, 1], [0, 0, 0]]
    model = gltf("a.gltf", [SQUARE, ramp, [0, 1, 2, 0, 2, 3]], {"attributes": {"POSITION": 0, "COLOR_0": 1}, "indices": 2})
    assert quarters(model, level=level)[0][0] == pytest.approx(to_srgb(8.5 / 32), abs=1)


def test_a_mirrored_skeleton_keeps_its_front():
    model = gltf("a.gltf", [SQUARE, [[0, 0, 0, 0]] * 4, [[1, 0, 0, 0]] * 4, [0, 1, 2], [[1, 0, 0]] * 4],
                 {"attributes": {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2, "COLOR_0": 4}, "indices": 3, "material": 0},
                 materials=[{}], skins=[{"joints": [0]}], nodes=[{"scale": [-1, 1, 1], "children": [1]}, {"mesh": 0, "skin": 0}])
    # The triangle covers the square's bottom right, and so its mirror image the bottom left.
    assert quarters(model)[1:3] == [BACKGROUND, RED]


def test_what_cannot_be_drawn_of_morphs_and_maps_is_reported():
    morphing = gltf("a.gltf", [SQUARE[:3], [[1, 0, 0]] * 3], {"attributes": {"POSITION": 0, "COLOR_0": 1}, "targets": [{"COLOR_0": 1}]},
                    nodes=[{"mesh": 0, "weights": [1]}])
    assert "morph targets' colours" in messages(morphing)
    write("map.png", image_file())
    write("mask.png", image_file())
    assert "two maps differently" in messages(square_obj("map_Kd -s 2 2 map.png\nmap_d mask.png"))


def test_a_mirrored_node_is_a_mirror_image():
    write("map.png", image_file())
    mirrored = square_gltf("a.gltf", "map.png", nodes=[{"mesh": 0, "scale": [-1, 1, 1]}])
    assert quarters(mirrored) == [GREEN, RED, YELLOW, BLUE]


def test_ply_texture_and_face_uvs():
    write("map.png", image_file())
    model = write("a.ply", "ply\nformat ascii 1.0\ncomment TextureFile map.png\nelement vertex 4\nproperty float x\n"
                  "property float y\nproperty float z\nelement face 1\nproperty list uchar int vertex_indices\n"
                  "property list uchar float texcoord\nend_header\n-1 -1 0\n1 -1 0\n1 1 0\n-1 1 0\n"
                  "4 0 1 2 3 8 0 0 1 0 1 1 0 1\n")
    assert quarters(model) == QUARTERS


def square_3mf(properties="", first="", second=""):
    """An object that stands upright in a Z-up file."""
    vertices = "".join(f'<vertex x="{x}" y="0" z="{y}"/>' for x, y, _ in SQUARE)
    return (f'<object id="1" {properties}><mesh><vertices>{vertices}</vertices><triangles><triangle v1="0" v2="1" '
            f'v3="2" {first}/><triangle v1="0" v2="2" v3="3" {second}/></triangles></mesh></object>')


def test_3mf_is_z_up_with_components_in_other_parts():
    colors = '<m:colorgroup id="5"><m:color color="#FF0000"/><m:color color="#0000FFFF"/></m:colorgroup>'
    inner = "<model><resources>" + colors + square_3mf('pid="5" pindex="1"') + "</resources></model>"
    outer = ('<object id="1"><components><component p:path="/3D/inner.model" objectid="1" '
             'transform="1 0 0 0 1 0 0 0 1 0 0 1"/></components></object>')
    model = package_3mf("a.3MF", outer, parts={"3D/inner.model": inner})
    assert quarters(model) == [BLUE, BLUE, BACKGROUND, BACKGROUND]
    assert quarters(model, up="y") == [BACKGROUND] * 4


def test_3mf_texture():
    points = "".join(f'<m:tex2coord u="{(x + 1) / 2}" v="{(y + 1) / 2}"/>' for x, y, _ in SQUARE)
    resources = (f'<m:texture2d id="4" path="/map.png"/><m:texture2dgroup id="5" texid="4">{points}</m:texture2dgroup>'
                 + square_3mf("", 'pid="5" p1="0" p2="1" p3="2"', 'pid="5" p1="0" p2="2" p3="3"'))
    assert quarters(package_3mf("a.3mf", resources, parts={"map.png": image_file()})) == QUARTERS


def test_3mf_faults():
    loop = '<object id="1"><components><component objectid="1"/></components></object>'
    assert "cycle" in messages(package_3mf("a.3mf", loop), status=2)
    assert "out of range" in messages(package_3mf("a.3mf", square_3mf().replace('v3="3"', 'v3="4"')), status=2)
    assert "cut short" in messages(write("b.3mf", package_3mf("a.3mf", square_3mf()).read_bytes()[:-30]), status=2)


def source(name, values, *parameters):
    kinds = "".join(f'<param name="{parameter}" type="float"/>' for parameter in parameters)
    return (f'<source id="{name}"><float_array id="{name}-a" count="{np.size(values)}"> '
            + " ".join(map(str, np.ravel(values))) + f'</float_array><technique_common><accessor source="#{name}-a" '
            f'count="{len(values)}" stride="{len(parameters)}">{kinds}</accessor></technique_common></source>')


def collada(texture="map.png"):
    """The textured square, upright in a Z-up file. It moves right by 2 in 2 seconds."""
    return write("a.dae", f"""<COLLADA version="1.4.1"><asset><up_axis>Z_UP</up_axis></asset>
      <library_images><image id="image"><init_from>{texture}</init_from></image></library_images>
      <library_effects><effect id="effect"><profile_COMMON><technique sid="t"><lambert>
        <emission><color> 0 0 0 1 </color></emission><diffuse><texture texture="image" texcoord="uv"/></diffuse>
      </lambert></technique></profile_COMMON></effect></library_effects>
      <library_materials><material id="paint"><instance_effect url="#effect"/></material></library_materials>
      <library_geometries><geometry id="square"><mesh>
        {source("xyz", [[x, 0, y] for x, y, _ in SQUARE], "X", "Y", "Z")}
        {source("st", [[0, 0], [1, 0], [1, 1], [0, 1]], "S", "T")}
        <vertices id="v"><input semantic="POSITION" source="#xyz"/></vertices>
        <polylist count="1" material="m"><input semantic="VERTEX" source="#v" offset="0"/>
          <input semantic="TEXCOORD" source="#st" offset="0"/><vcount>4</vcount><p>0 1 2 3</p></polylist>
      </mesh></geometry></library_geometries>
      <library_animations><animation id="slide">{source("in", [0, 2], "TIME")}{source("out", [0, 2], "X")}
        <sampler id="s"><input semantic="INPUT" source="#in"/><input semantic="OUTPUT" source="#out"/></sampler>
        <channel source="#s" target="node/place.X"/></animation></library_animations>
      <library_visual_scenes><visual_scene id="scene"><node id="node"><translate sid="place">0 0 0</translate>
        <instance_geometry url="#square"><bind_material><technique_common>
          <instance_material symbol="m" target="#paint"/></technique_common></bind_material></instance_geometry>
      </node></visual_scene></library_visual_scenes>
      <scene><instance_visual_scene url="#scene"/></scene></COLLADA>""")


def test_collada_texture_up_axis_and_animation():
    write("my map.png", image_file())
    model = collada("my%20map.png")
    assert quarters(model, "--strict") == QUARTERS
    assert quarters(model, up="z") == QUARTERS
    assert quarters(model, time=1) == [BACKGROUND, RED, BACKGROUND, BLUE]
    assert quarters(model, time=1, clip="none") == QUARTERS


def test_assimp_failures_are_errors_and_the_batch_goes_on():
    cut = write("cut.dae", collada().read_text()[:900])
    result = run("render", cut, write("good.obj", SQUARE_OBJ), "--size", "32x32", "-o", "{name}.png", status=2)
    assert "cut.dae" in result.stderr
    assert Path("good.png").exists() and not Path("cut.png").exists()


def test_an_import_past_the_time_limit_is_stopped():
    assert "time limit" in messages(collada(), "--time-limit", "0.0001", status=2)


@pytest.mark.parametrize("name", ["FBX/huesitos.fbx", "FBX/embedded_ascii/box.FBX", "3DS/fels.3ds", "OFF/Wuson.off",
                                  "Collada/library_animation_clips.dae", "Collada/duck.zae", "X/Testwuson.X"])
def test_ordinary_files_draw(name):
    model = {"type": "model", "file": str(assimp_model(name))}
    scene = {"size": [64, 64], "background": "transparent", "objects": [model]}
    assert (render(scene, "--strict")[..., 3] > 0).mean() > 0.005


def test_one_models_encodings_give_one_picture():
    pictures = [render(file, "--size", "160x120") for file in sorted(shared("models/gltf/Duck").glob("*/*.gl[tb]*"))]
    assert len(pictures) == 6
    for picture in pictures[1:]:
        assert np.abs(picture - pictures[0]).mean() < 0.3


def test_merged_detail_cannot_be_told_from_the_full_mesh():
    side = 500
    u, v = (axis.ravel() for axis in np.meshgrid(np.linspace(-1, 1, side), np.linspace(-1, 1, side)))
    positions = np.stack([u, 0.1 * np.sin(3 * u), v], 1)
    normals = np.stack([-0.3 * np.cos(3 * u), np.ones_like(u), 0 * u], 1)
    colors = np.where((u * u + v * v < 0.3)[:, None], [[0.8, 0.1, 0.1]], [[0.1, 0.3, 0.8]])
    corner = np.arange(side * side).reshape(side, side)[:-1, :-1].ravel()
    indices = np.stack([corner, corner + side, corner + 1, corner + 1, corner + side, corner + side + 1], 1).ravel()
    attributes = {"POSITION": 0, "NORMAL": 1, "COLOR_0": 2}
    gltf("whole.gltf", [positions, normals, colors, indices], {"attributes": attributes, "indices": 3})
    # Each half has too few triangles to be merged.
    halves = [{"primitives": [{"attributes": attributes, "indices": number} for number in (3, 4)]}]
    gltf("halves.gltf", [positions, normals, colors, *np.split(indices, 2)], {}, meshes=halves)
    run("render", "whole.gltf", "halves.gltf", "--size", "240x180", "-o", "{name}.png")
    run("compare", "halves.png", "whole.png")
    run("compare", "--exact", "halves.png", "whole.png", status=1)


def test_fbx_axes_and_morph_animation():
    # A square that stands upright in a Z-up file. Its shape key moves it right by 2 in 2 seconds.
    model = write("a.fbx", """; FBX 7.4.0 project file
FBXHeaderExtension: {
  FBXVersion: 7400
}
GlobalSettings: {
  Properties70: {
    P: "UpAxis", "int", "Integer", "",2
    P: "FrontAxis", "int", "Integer", "",1
    P: "FrontAxisSign", "int", "Integer", "",-1
  }
}
Objects: {
  Geometry: 1, "Geometry::square", "Mesh" {
    Vertices: *12 { a: -1,0,-1,1,0,-1,1,0,1,-1,0,1 }
    PolygonVertexIndex: *4 { a: 0,1,2,-4 }
  }
  Model: 2, "Model::square", "Mesh" {
    Version: 232
  }
  Geometry: 3, "Geometry::slide", "Shape" {
    Indexes: *4 { a: 0,1,2,3 }
    Vertices: *12 { a: 2,0,0,2,0,0,2,0,0,2,0,0 }
    Normals: *12 { a: 0,0,0,0,0,0,0,0,0,0,0,0 }
  }
  Deformer: 4, "Deformer::keys", "BlendShape" {
    Version: 100
  }
  Deformer: 5, "SubDeformer::slide", "BlendShapeChannel" {
    DeformPercent: 0
  }
  AnimationStack: 6, "AnimStack::slide", "" {
    Properties70: {
      P: "LocalStop", "KTime", "Time", "",92372316000
    }
  }
  AnimationLayer: 7, "AnimLayer::base", "" {
    Version: 100
  }
  AnimationCurveNode: 8, "AnimCurveNode::DeformPercent", "" {
    Version: 100
  }
  AnimationCurve: 9, "AnimCurve::", "" {
    KeyTime: *2 { a: 0,92372316000 }
    KeyValueFloat: *2 { a: 0,100 }
  }
}
Connections: {
""" + "".join(f'  C: "OO",{pair}\n' for pair in ["2,0", "1,2", "4,1", "5,4", "3,5", "7,6", "8,7"])
                  + '  C: "OP",8,5,"DeformPercent"\n  C: "OP",9,8,"d|DeformPercent"\n}\n')
    default = (0x8F, 0xA3, 0xBF)
    assert quarters(model) == [default] * 4
    assert quarters(model, time=1) == [BACKGROUND, default, BACKGROUND, default]


def test_a_truncated_dxf_is_refused():
    face = "0\n3DFACE\n8\n0\n10\n0\n20\n0\n30\n0\n11\n1\n21\n0\n31\n0\n12\n0\n22\n0\n32\n1\n13\n0\n23\n0\n33\n1\n"
    start = "0\nSECTION\n2\nENTITIES\n" + face
    messages(write("a.dxf", start + face + "0\nENDSEC\n0\nEOF\n"))
    assert "cut short" in messages(write("a.dxf", start), status=2)
