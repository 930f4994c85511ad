package symbols

func parseGo(string, []byte) (*File, error) { return nil, ErrUnknown }
