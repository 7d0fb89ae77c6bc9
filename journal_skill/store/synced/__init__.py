"""What Dropbox, iCloud, OneDrive and Syncthing leave in a folder."""
