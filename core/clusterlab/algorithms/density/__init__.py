"""The methods that follow dense regions: DBSCAN and HDBSCAN."""
