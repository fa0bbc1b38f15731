"""Making a map with height from rooms, level geometry or a navmesh. Heights here are those of the feet."""
