"""How much of the log of imports a change bears on."""
