"""Shapes in the form that QuPath exports."""


def box(left, top, right, bottom):
    ring = [[left, top], [right, top], [right, bottom], [left, bottom], [left, top]]
    return {"type": "Polygon", "coordinates": [ring]}


def feature(geometry, class_name=None, **properties):
    if class_name:
        properties["classification"] = {"name": class_name, "color": [200, 0, 0]}
    properties["objectType"] = "annotation"
    return {"type": "Feature", "geometry": geometry, "properties": properties}
