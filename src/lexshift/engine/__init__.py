"""From a corpus and settings to results: `analyse` plans the runs, trains those not cached, and labels."""
