package index

import "encoding/binary"

// The take functions read what the add functions wrote. The cache's checksum has vouched for it, so they check nothing.

func addNumbers(encoded []byte, numbers ...int) []byte {
	for _, number := range numbers {
		encoded = binary.AppendUvarint(encoded, uint64(number))
	}
	return encoded
}

func takeNumber(encoded *[]byte) int {
	number, size := binary.Uvarint(*encoded)
	*encoded = (*encoded)[size:]
	return int(number)
}

func addText(encoded []byte, text string) []byte {
	return append(addNumbers(encoded, len(text)), text...)
}

func takeText(encoded *[]byte) string {
	length := takeNumber(encoded)
	text := string((*encoded)[:length])
	*encoded = (*encoded)[length:]
	return text
}
