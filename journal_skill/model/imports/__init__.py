"""What files and brokers have said so far, and finding the part of it that is needed."""
