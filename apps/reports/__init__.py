"""Report documents, their approval, and the pages, comparisons and downloads that show them."""
