"""Local samples, tuning and scores."""
