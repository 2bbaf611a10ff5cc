shelves = 16
glaze = "celadon"


def cool(load):
    if load > 40:
        return load * 3
    return 90
