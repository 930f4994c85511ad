package redact

import "strings"

// maxRecord bounds the distance between a name and a value that are two fields of one record.
const maxRecord = 400

// isLabelKey reports whether a field with this key holds the name of a value.
func isLabelKey(key string) bool { return endsIn(key, " name key id variable env set ") }

// isValueKey reports whether a field with this key holds the value that its record names.
func isValueKey(key string) bool { return endsIn(key, " value val default content body ") }

// readPair reads a record that has the name in one field and the value in
// another, in either order: name="DB_PASSWORD" value="…". It reports
// whether there was a value.
func (s *search) readPair(n name) bool {
	text := s.text
	head := lead(text, n.start)
	head = head[:skipBack(head, len(head), func(c byte) bool { return isName(c) || c == '/' })] // as in /prod/db/password
	if strings.HasSuffix(head, ":") && !strings.HasSuffix(head, `":`) {                         // as in Smtp:Password
		head = head[:skipBack(head, len(head), func(c byte) bool { return isName(c) || c == ':' })]
	}
	keyEnd := skipBack(head, len(head), func(c byte) bool { return isPadding(c) || oneOf(c, `:=\`) })
	key := head[nameStart(head, keyEnd):keyEnd]
	inProse := strings.TrimSpace(head[keyEnd:]) == "" && !strings.HasPrefix(key, "-") && key != "set"
	if inProse || !isLabelKey(key) {
		return false
	}
	start := skip(text, afterName(text, n), isBlank)
	if at(text, start) == '{' { // variable "db_password" {
		start++
	}
	end := recordEnd(text, start)
	if at(text, end) == '>' && at(text, end-1) != '/' {
		s.readContent(n.kind, end+1)
	}
	return s.readValueKey(n.kind, span{start, end}) || s.readValueKey(n.kind, span{recordStart(text, n.start), n.start})
}

// recordEnd returns the end of the object, tag or YAML item that offset i is in.
func recordEnd(text string, i int) int {
	text = clip(text, i+maxRecord)
	for ; i < len(text); i++ {
		next := byte(0)
		if text[i] == '\n' {
			next = at(text, skip(text, i+1, isBlank))
		}
		if oneOf(text[i], "{}>") && !isBlank(at(text, i-1)) || oneOf(text[i], "{}") || oneOf(next, "-\r\n") && at(text, i-1) != '\\' {
			break
		}
	}
	return i
}

// recordStart returns the start of the object, tag or YAML item that offset i is in.
func recordStart(text string, i int) int {
	for from := max(0, i-maxRecord); i > from && !oneOf(text[i-1], "{}<"); i-- {
		if text[i-1] == '\n' && oneOf(at(text, skip(text, i, isBlank)), "-\r\n") {
			break
		}
	}
	return i
}

// readValueKey reads the value of a record, unless another name comes first.
// It reports whether there was one.
func (s *search) readValueKey(kind secrecy, record span) bool {
	text := s.text
	for i := record.start; i < record.end; i++ {
		field := name{span{i, skip(text[:record.end], i, isName)}, kind}
		if i = field.end; field.start == field.end {
			continue
		}
		key := field.in(text)
		next := skip(text, afterName(text, field), isBlank)
		switch isFlag := strings.HasPrefix(key, "--"); {
		case !isFlag && !oneOf(at(text, next), ":="):
		case key == "name", key == "valueFrom":
			return false
		case !isValueKey(key) && key != "--secret-string":
		case oneOf(at(text, next), ":="):
			s.readValue(field, text[next:next+1], next+1)
			return true
		default:
			s.offerAt(kind, data, data, next)
			return true
		}
	}
	return false
}

// readElement reads <password>…</password>, and the element that follows
// <key>Password</key>. It reports whether the name stood in such a place.
func (s *search) readElement(n name) bool {
	text := clip(s.text, n.end+maxRecord)
	tag := skipBack(text[:n.start], n.start, func(c byte) bool { return c == ':' })
	if tag < n.start { // past a namespace
		tag = nameStart(text, tag)
	}
	closed := skip(text, n.end, func(c byte) bool { return c != '>' && c != '<' })
	switch {
	case at(text, tag-1) == '<' && at(text, closed) == '>':
		if !s.readValueKey(n.kind, span{n.end, closed}) && at(text, closed-1) != '/' {
			s.readContent(n.kind, closed+1)
		}
		return true
	case strings.HasPrefix(text[n.end:], "</") && strings.Contains(lead(text, n.start), ">"):
		end := skip(text, n.end+2, isName)
		if label := text[n.end+2 : end]; isLabelKey(label) || label == "td" || label == "th" || label == "dt" {
			s.readContent(n.kind, min(len(text), end+1))
			return true
		}
	}
	return false
}

// readContent reads the text at i that runs up to a closing tag, or the <value> there.
func (s *search) readContent(kind secrecy, i int) {
	text := clip(s.text, i+maxValue)
	i = skip(text, i, isSpace)
	how := data
	if end := skip(text, min(len(text), i+1), isLetter); at(text, i) == '<' && at(text, end) == '>' {
		switch tag := strings.ToLower(text[i+1 : end]); tag {
		case "td", "dd":
			how, i = prose, end+1
		case "value", "string":
			i = end + 1
		}
	}
	if strings.HasPrefix(text[i:], "<![") || strings.HasPrefix(text[i:], "<code>") {
		if v := s.valueAt(i); v.quoted {
			s.offer(kind, how, v.span)
		}
	} else if end := skip(text, i, func(c byte) bool { return c != '<' }); at(text, end+1) == '/' {
		if value := trim(text, span{i, end}); !strings.Contains(value.in(text), "\n") || kind < pass {
			s.offer(kind, how, value)
		}
	}
}
