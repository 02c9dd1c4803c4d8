"""The Quantization page's settings and result."""

from functools import partial
from typing import Any

import streamlit as st

from lib.analysis.quality import measure_errors
from lib.analysis.warm_up import warm_up_quantize
from lib.color.munsell import rgb_to_munsell
from lib.files.save import result_png
from lib.quantization.methods import METHODS
from lib.quantization.quantize import Quantized, quantize
from lib.ui import layers, settings
from lib.ui.busy import busy
from lib.ui.panels.ma_details import survey
from lib.ui.source import Run, Source
from lib.ui.text import counted, duration
from lib.ui.widgets.download import download
from lib.ui.widgets.picker import describe_image
from lib.ui.widgets.table import show_table
from lib.ui.widgets.viewer import show_viewer


def choose_settings() -> dict[str, Any]:
    """The arguments of `quantize`."""
    with st.sidebar:
        chosen: dict[str, Any] = {"method": settings.METHOD.show()}
        method = METHODS[chosen["method"]]
        st.caption(method.summary)
        chosen["colors"] = settings.choose_colors()
        if chosen["colors"] == "auto":
            chosen["kind"] = settings.KIND.show()
            chosen["tolerance"] = settings.TOLERANCE.show()
        if (dither := settings.DITHER.show()) != "none":
            chosen |= {"dither": dither, "strength": settings.STRENGTH.show()}
        if method.is_fuzzy:
            chosen["fuzziness"] = settings.FUZZINESS.show()
            chosen["epsilon"] = settings.EPSILON.show(st.number_input, format="%.3f")
    return chosen


def run_quantize(source: Source, chosen: dict[str, Any]) -> Run[Quantized]:
    with busy("Compiling the method. This happens once."):
        warm_up_quantize(chosen["method"])
    run = source.run(quantize, **chosen)
    run.wait("Choosing the colors")
    return run


def show_result(run: Run[Quantized]) -> None:
    source, result = run.source, run.value()
    count = counted(len(result.palette), "color")
    picture_side, palette_side = st.columns([3, 2], gap="medium")
    with picture_side:
        show_viewer("quantized", source, count, partial(layers.mean_colors, result))
        st.caption(count)
        describe_image(source)
    with palette_side:
        st.subheader("Palette", anchor=False)
        st.write(result.reason)
        munsell = rgb_to_munsell(result.palette)
        columns = {
            "Color": result.palette,
            "H / V / C": ["{:.1f} / {:.1f} / {:.1f}".format(*hvc) for hvc in munsell],
            "Share": [f"{share:.2%}" for share in result.shares],
        }
        show_table("Palette", columns, height=340)
        download("Download PNG", f"-{len(result.palette)}-colors.png", run, result_png)

    errors = source.run(measure_errors, run).wait("Measuring the error")
    paper_count = len(source.run(survey).value().paper_seeding().accepted)
    with st.container(horizontal=True):
        st.metric("Colors", len(result.palette))
        st.metric("By Ma's rule", paper_count, help="The count that the paper's threshold gives.")
        st.metric("Mean error", f"{errors.nbs:.2f} NBS")
        st.metric("Within 3 NBS", f"{errors.nbs_bands[0]:.1%}", help="Pixels that look unchanged.")
        st.metric("Time", duration(result.seconds))
