"""Topic studies and the drivers of satisfaction, from the run to the page. The methods are in `apps/nlp/engine/`."""
