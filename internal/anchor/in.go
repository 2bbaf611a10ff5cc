package anchor

// In says what an anchor's content is in another version of its file. It looks in no other file.
func (a Anchor) In(text string) State {
	f, known := parseFingerprint(a.Fingerprint)
	if !known {
		return Unknown
	}
	return f.checkIn(Code(a.Path, text), a.Place).State
}
