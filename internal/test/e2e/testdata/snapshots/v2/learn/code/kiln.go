package kiln

const MaxShelves = 12
