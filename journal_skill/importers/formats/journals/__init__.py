"""The exports of other journals, and of this one."""
