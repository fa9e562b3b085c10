"""From a model's vectors to answers: measures, calibration, thresholds and evaluation. No files, no state."""
