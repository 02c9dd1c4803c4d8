"""Everything that imports Streamlit or plotly."""
