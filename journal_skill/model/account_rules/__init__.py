"""The rules of one account, as a prop firm or the trader sets them."""
