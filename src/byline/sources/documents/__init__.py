"""One document is one item. Each reader finds the lines of its front page, and `front_page` reads them."""
