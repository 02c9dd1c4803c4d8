"""Flat artwork: finding its inks, and giving each pixel to one of them.

A file is taken to have been made as `JPEG(light × blur(inks) + grain)`. The steps work backward:

1. Restore (`scan`, `patches`, `light`, `grain`, `blur`). Grain and light are measured on small
   patches. A picture is a scan if its level patches have a few colors once the light is even, and
   it has either grain, or soft edges and uneven light. So a gradient drawn behind a sharp logo is
   not taken for light. The light must be smooth and of one color, and the paper keeps its tint.
   Where a scanner clipped the paper to white, the grain cannot be measured, and stays.
   For writing on real paper (`page`), a gray closing removes the strokes and leaves a map of the
   paper, by which the picture is divided. Each common hue is then one pen.
2. Weigh the evidence (`ycc`, `evidence`, `lines`). Only flat areas and the ridges of thin marks
   count, since a pixel on an edge is a blend.
3. Find the fewest inks that explain the evidence (`inks`, `mixture`, `details`), up to 32.
4. Judge whether it is artwork (`verdict`, `pixel_art`). Vectors and films are always made of inks,
   so the verdict serves only a palette, and is cautious: tiny detailed artwork, small text and
   faint grids are photos. A faint texture can still pass for artwork. `kind="artwork"` overrules
   the verdict, and widens the tolerances until inks explain the picture.
5. Refine the inks (`imaging`, `refinement`). No pixel of thin lettering has its ink's color, but
   resizing and JPEG keep an area's mean color. So the picture is redrawn from the inks, which are
   fitted to those means. Scans, enlargements and pictures of over 2 MP are not refined.
6. Give each pixel an ink (`edges`, `tiles`).
7. With `kind="artwork"`, join the shades of a gradient and any fringe into one ink (`shading`).
"""
