"""The papers' tables, the scoreboard and the report."""
