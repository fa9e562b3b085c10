"""From scores to answers: measures, thresholds, evaluation, timelines and evidence. Pure functions."""
