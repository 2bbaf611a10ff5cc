package recall

import "encoding/binary"

// What is taken was added by us and has passed the cache's checksum, so it is not checked again.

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
