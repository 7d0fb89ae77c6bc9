"""What a symbol stands for."""
