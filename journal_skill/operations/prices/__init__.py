"""Filing bars, and the parts of other replies that follow from them."""
