"""A shadowed turntable of a glTF model in PyVista (conda-forge: pyvista). It exits 0 on a failed import.

usage: pyvista_turntable.py MODEL OUT_%03d.png WIDTH HEIGHT FRAMES
"""
import os
import sys

os.environ.setdefault("VTK_DEFAULT_OPENGL_WINDOW", "vtkEGLRenderWindow")
os.environ.setdefault("EGL_PLATFORM", "surfaceless")
import numpy as np
import pyvista as pv
from PIL import Image

model, pattern = sys.argv[1:3]
width, height, frames = map(int, sys.argv[3:])

plotter = pv.Plotter(off_screen=True, window_size=(width, height), lighting="none")
plotter.set_background((0.2, 0.2, 0.2))
plotter.import_gltf(model, set_camera=False)
bounds = np.array(plotter.renderer.ComputeVisiblePropBounds())
low, high = bounds[::2], bounds[1::2]
centre, radius = (low + high) / 2, np.linalg.norm(high - low) / 2
floor = pv.Plane(center=(centre[0], low[1], centre[2]), direction=(0, 1, 0), i_size=3 * radius, j_size=3 * radius,
                 i_resolution=1, j_resolution=1)
plotter.add_mesh(floor, color=(0.7, 0.7, 0.7), ambient=0.1)
plotter.add_light(pv.Light(position=centre + radius * np.array([2, 4, 2]), focal_point=centre,
                           light_type="scene light"))
plotter.enable_shadows()
plotter.camera.view_angle = 40
elevation = np.radians(25)
for frame in range(frames):
    azimuth = 2 * np.pi * frame / frames
    way = np.array([np.sin(azimuth) * np.cos(elevation), np.sin(elevation), np.cos(azimuth) * np.cos(elevation)])
    plotter.camera_position = [centre + 3 * radius * way, centre, (0, 1, 0)]
    plotter.camera.clipping_range = (0.1 * radius, 10 * radius)
    plotter.render()
    Image.fromarray(plotter.screenshot()).save(pattern % frame, compress_level=1)
plotter.close()
