package term

// Problem is an error that a person can act on: what is wrong, then what to type.
// Both parts are lower case, with no full stop.
type Problem struct {
	What string
	Next string
	Err  error // the cause, for errors.Is; What already tells of it
}

func (p *Problem) Error() string {
	if p.Next == "" {
		return p.What
	}
	return p.What + "; " + p.Next
}

func (p *Problem) Unwrap() error { return p.Err }
