"""Pages, PDFs and the API of topic studies and of the drivers of satisfaction."""
