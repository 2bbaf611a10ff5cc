package record

import "slices"

// The Node plugin writes stubs for sessions that it saw no end of, and later corrects them.
// These are its rules for telling which lines are the same session.

// withoutSyntheticTwins drops a stub with a made-up id where one with a real id has the same times.
func withoutSyntheticTwins(sessions []Session) []Session {
	span := func(s Session) [2]int64 { return [2]int64{s.Started.UnixMilli(), s.Completed.UnixMilli()} }
	named := map[[2]int64]bool{}
	for _, s := range sessions {
		if s.Abandoned() && !s.synthetic && s.ID != "" {
			named[span(s)] = true
		}
	}
	return slices.DeleteFunc(sessions, func(s Session) bool { return s.Abandoned() && s.synthetic && named[span(s)] })
}

// withoutSuperseded drops each record that a surviving record supersedes.
func withoutSuperseded(sessions []Session) []Session {
	if !slices.ContainsFunc(sessions, func(s Session) bool { return s.supersedes != "" }) {
		return sessions
	}
	target := supersededBy(sessions)
	pending := make([]int, len(sessions)) // how many records that name this one are not yet settled
	for _, t := range target {
		pending[t]++
	}
	settled, dropped := make([]bool, len(sessions)), map[string]bool{}
	// settle follows a chain for as long as the fate of its next record is known.
	settle := func(i int) {
		for !settled[i] {
			settled[i] = true
			next, ok := target[i]
			if !ok || settled[next] {
				return
			}
			if pending[next]--; !dropped[sessions[i].ID] {
				dropped[sessions[next].ID] = true
			} else if pending[next] > 0 {
				return
			}
			i = next
		}
	}
	for i := range sessions {
		if pending[i] == 0 {
			settle(i)
		}
	}
	for i := range sessions {
		if !settled[i] {
			settle(latestInCycle(sessions, target, i))
		}
	}
	return slices.DeleteFunc(sessions, func(s Session) bool { return dropped[s.ID] })
}

// supersededBy maps a record's position to that of the record which it may replace.
func supersededBy(sessions []Session) map[int]int {
	position := make(map[string]int, len(sessions))
	for i, s := range sessions {
		position[s.ID] = i
	}
	delete(position, "")
	target := map[int]int{}
	for i, s := range sessions {
		j, known := position[s.supersedes]
		if old := sessions[j]; known && j != i && s.ID != "" && (old.Status == "" || old.Abandoned()) &&
			(s.RawID != "" && s.RawID == old.RawID || !s.Started.IsZero() && s.Started.Equal(old.Started)) {
			target[i] = j
		}
	}
	return target
}

func latestInCycle(sessions []Session, target map[int]int, start int) int {
	latest := start
	for i := target[start]; i != start; i = target[i] {
		if order := sessions[i].Ended().Compare(sessions[latest].Ended()); order > 0 || order == 0 && sessions[i].ID < sessions[latest].ID {
			latest = i
		}
	}
	return latest
}
