"""The views, a file to a page. The `_parts` files make a document ready for its template."""
