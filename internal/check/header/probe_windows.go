package header

import (
	"image"
	"os"
)

// ask asks nothing: a console's input cannot be awaited under a deadline without taking its keystrokes.
func (Terminal) ask(string) answers { return answers{} }

func cellSize(*os.File) image.Point { return image.Point{} }
