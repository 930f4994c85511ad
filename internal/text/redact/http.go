package redact

import "strings"

// maxUserinfo bounds the search for the "@" of a URL.
const maxUserinfo = 1 << 10

// findURLPassword finds the password of the URL whose "://" is at i, or the
// token that it has for a user.
func findURLPassword(text string, i int) (finding, bool) {
	text = clip(text, i+maxUserinfo)
	user := i + len("://")
	colon := skip(text, user, func(c byte) bool { return isURLByte(c) && !oneOf(c, ":/?#[") })
	if name, _, ok := strings.Cut(text[user:colon], "@"); ok && len(name) >= 20 && looksGenerated(name) && !isPlaceholder(name) {
		return finding{span{user, user + len(name)}, "url-password", byContext}, true
	}
	if at(text, colon) != ':' {
		return finding{}, false
	}
	rest, _, _ := strings.Cut(text[colon+1:skip(text, colon, isURLByte)], "://")
	n, sure := hostMark(rest)
	web := strings.HasSuffix(strings.TrimSuffix(text[:i], "s"), "http")
	if n < 0 || isPort(rest[:n]) && (web || !sure || strings.Contains(text[user:colon], ".")) || strings.HasPrefix(rest[n:], "@sha256:") {
		return finding{}, false
	}
	return finding{span{colon + 1, colon + 1 + n}, "url-password", byContext}, !isPlaceholder(rest[:n])
}

// hostMark returns the offset of the "@" before a URL's host, or -1. People
// encode neither "@" nor "/" in a password, and a path may have an "@" too, so
// it is the last before something that is surely a host, or else the last of all.
func hostMark(rest string) (mark int, sure bool) {
	mark = -1
	for i := range len(rest) {
		if mark >= 0 && rest[i] == '=' && strings.Contains(rest[mark:i], "?") && (sure || strings.Contains(rest[mark:i], "/")) {
			break
		}
		if rest[i] != '@' || sure && rest[i-1] == '/' {
			continue
		}
		end := skip(rest, i+1, func(c byte) bool { return isName(c) || c == '.' })
		host := strings.TrimRight(rest[i+1:end], ".")
		isHost := isMailDomain(host) || host == "localhost" || strings.Count(host, ".") == 3 || at(rest, end) == ':' && isDigit(at(rest, end+1))
		if isHost || !sure {
			mark, sure = i, isHost
		}
	}
	return mark, sure
}

// readDataSource reads the "user:password@tcp(host)" whose "@" is at i.
func (s *search) readDataSource(i int) {
	head := lead(s.text, i)
	if _, secret, ok := strings.Cut(head[skipBack(head, len(head), isURLByte):], ":"); ok {
		s.offer(password, data, span{i - len(secret), i})
	}
}

// queryNames name a secret only in a URL or a cookie.
const queryNames = " sig signature key code auth session sessionid sessid sid jwt "

// readQueryParameter reads the parameter with one of queryNames at i.
func (s *search) readQueryParameter(i int) {
	text := clip(s.text, i+maxUserinfo)
	start, end := nameStart(text, i), skip(text, i, isName)
	_, last := cutLastWord(text[start:end])
	value := span{end + 1, skip(text, end+1, isTokenByte)}
	value.end = max(value.start, skipBack(text, value.end, func(c byte) bool { return c == '.' }))
	inQuery := oneOf(at(text, start-1), "?&") || strings.HasSuffix(text[:start], "&amp;")
	if listed(last, " jsessionid phpsessid ") || inQuery && listed(last, queryNames) && (value.end-value.start >= 16 || !listed(last, " key code ")) {
		s.offer(token, data, value)
	}
}

// readCookieHeader reads the Cookie or Set-Cookie header with its keyword at i.
func (s *search) readCookieHeader(i int) {
	i = skip(s.text, i+len("cookie"), func(c byte) bool { return c == 's' })
	start := skip(s.text, i, func(c byte) bool { return isBlank(c) || isQuote(c) || oneOf(c, `:=,]*\`) })
	if strings.ContainsAny(s.text[i:start], `:=,"'`) || strings.HasSuffix(s.text[:i], "--cookie") {
		s.readCookies(start)
	}
}

// readCookies reads "a=1; b=2".
func (s *search) readCookies(i int) {
	for i >= s.cookiesEnd {
		equals := skip(s.text, i, func(c byte) bool { return isName(c) || c == '.' })
		if at(s.text, equals) != '=' {
			return
		}
		start := skip(s.text, equals+1, func(c byte) bool { return c == '"' })
		end := skip(s.text, start, func(c byte) bool { return !isSpace(c) && !isQuote(c) && !oneOf(c, `;,\`) })
		cookie, kind := strings.ToLower(s.text[i:equals]), token
		if strings.Contains(cookie, "sess") || strings.HasSuffix(cookie, "sid") || classify(cookie) != notSecret {
			kind = key
		}
		if !listed(cookie, " path domain expires ") {
			s.offer(kind, data, span{start, end})
		}
		s.cookiesEnd = end
		if end = skip(s.text, end, isQuote); at(s.text, end) != ';' {
			return
		}
		i = skip(s.text, end+1, isBlank)
	}
}

func isURLByte(c byte) bool { return !isSpace(c) && c != '"' && c != '`' }

// isPort reports whether what lies between a URL's colon and an "@" begins with
// a port, so that the "@" is in the path or beyond.
func isPort(text string) bool {
	n := strings.IndexAny(text, "/?#,)'")
	if n < 0 {
		return false
	}
	port := text[:n]
	return n > 0 && all(port, isDigit) || text[n] == '/' && (isPlaceholder(port) || strings.EqualFold(port, "port"))
}

// findAuthorization finds the credentials of the Authorization header at i.
func findAuthorization(text string, i int) (finding, bool) {
	text = clip(text, i+maxSecret)
	i += len("authorization")
	start := skip(text, i, func(c byte) bool { return isBlank(c) || isQuote(c) || oneOf(c, `:=>,]\`) })
	if !strings.ContainsAny(text[i:start], ":=,") {
		return finding{}, false
	}
	return headerCredentials(text, start)
}

// headerCredentials finds the secret in the header value that begins at start.
func headerCredentials(text string, start int) (finding, bool) {
	end := skip(text, start, isName)
	if !listed(strings.ToLower(text[start:end]), " bearer basic token apikey api-key bot negotiate ") {
		return findToken(text, start)
	}
	f := credentials(text, skip(text, end, isBlank))
	value := f.in(text)
	return f, !isPlaceholder(value) && !isReference(value) && !isWords(value)
}

// findToken finds the credentials at i that no header's scheme vouches for.
func findToken(text string, i int) (finding, bool) {
	f := credentials(text, i)
	return f, len(f.in(text)) >= 16 && isSecret(token, data, f.in(text))
}

func credentials(text string, i int) finding {
	end := skip(text, i, isTokenByte)
	if !strings.HasSuffix(text[i:end], "...") {
		end = i + len(strings.TrimRight(text[i:end], "."))
	}
	return finding{span{i, end}, "authorization-header", byContext}
}
