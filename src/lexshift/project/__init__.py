"""An experiment project: its folders, the stages of its pipeline, its records, and their tracking."""
