package validate

import "bytes"

// hasSuspects reports whether parsing the body could find anything wrong. Most
// pages are sound, and this takes a small part of the time that parsing does.
//
// It knows nothing of code, escapes or nesting. It takes whatever is shaped like a
// link, a wikilink or a footnote for one, and so errs only towards parsing.
func (p *page) hasSuspects() bool {
	body := p.Data[p.Body:]
	for rest := body; ; rest = rest[1:] {
		i := bytes.IndexByte(rest, '[')
		if i < 0 {
			break
		}
		rest = rest[i:]
		if label := footnoteAt(rest); label != "" && p.lacksSource(label) || wikilinkAt(rest) != "" {
			return true
		}
	}
	for rest := body; ; {
		i := bytes.IndexByte(rest, ']')
		if i < 0 || i+1 == len(rest) {
			return false
		}
		before := body[:len(body)-len(rest)+i+1]
		rest = rest[i+1:]
		if (rest[0] == '(' || rest[0] == ':' && !endsInFootnoteLabel(before)) && !p.isSoundDestination(rest[1:]) {
			return true
		}
	}
}

// endsInFootnoteLabel reports whether the last line of text is just "[^label]".
// What follows that and a colon is a footnote's text, not a link's destination.
func endsInFootnoteLabel(text []byte) bool {
	text = text[max(0, len(text)-maxMark):]
	i := bytes.LastIndexByte(text, '\n')
	label := footnoteAt(text[i+1:])
	return i >= 0 && label != "" && len(text[i+1:]) == len(label)+len("[^]")
}

// isSoundDestination reports whether text begins with a destination that is written
// plainly and is not broken.
func (p *page) isSoundDestination(text []byte) bool {
	text = bytes.TrimLeft(text[:min(len(text), maxMark)], " ")
	end := bytes.IndexAny(text, " \t\r\n()<\\&")
	if end <= 0 {
		return false
	}
	destination := string(text[:end])
	if hasScheme(destination) {
		return true
	}
	_, missing := p.bundle.missing(p.dir, destination)
	return !missing && !bytes.ContainsAny(text[end:end+1], `(<\&`)
}
