"""From a result's pixels to curves.

`trace` runs the steps. `borders` walks the sides of pixels between labels, and `coverage` places
each edge within its pixel. In small artwork, `strokes` first gives a finer grid. `fitting` cuts
each border into lines and curves, `joints` makes those meet, and `shapes` links them into paths.
Blurred artwork is fitted at the smaller size at which its edges would be sharp.
"""
