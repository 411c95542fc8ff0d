"""A Plotly chart that keeps its zoom when its data changes, which `st.plotly_chart` does not."""

import json

import streamlit as st

from gpal.web.charts.curves import Figure

#: Pixels for the buttons that save the chart.
_BUTTONS = 28

# Streamlit runs this from a blob: URL, against which a bare path does not resolve.
_LOADER = """
export default async function ({ parentElement, data }) {
  const { draw } = await import(`${location.origin}/assets/gpal/chart/chart.js`);
  await draw(parentElement, data);
}
"""


def show_chart(figure: Figure, *, key: str, label: str) -> None:
    """`label` is for screen readers and saved images; `key` is its `data-chart` and file name.

    An element that appears above the chart remounts it and loses the zoom: reserve a container.
    """
    chart = st.components.v2.component("gpal_chart", js=_LOADER, isolate_styles=False)
    data = {"name": key, "label": label, "figure": json.dumps(figure, allow_nan=False)}
    height = figure["layout"]["meta"]["height"] + _BUTTONS
    chart(key=f"chart-{key}", data=data, height=height)
