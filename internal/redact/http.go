package redact

import "strings"

// maxUserinfo bounds the search for the "@" of a URL, and for curl's options.
const maxUserinfo = 1 << 10

// findURLPassword finds the password of the URL whose "://" is at i.
func findURLPassword(text string, i int) (finding, bool) {
	text = text[:min(len(text), i+maxUserinfo)]
	colon := skip(text, i+len("://"), func(c byte) bool { return isURLByte(c) && !oneOf(c, ":/?#[") })
	if at(text, colon) != ':' {
		return finding{}, false
	}
	rest := text[colon+1 : skip(text, colon, isURLByte)]
	n := strings.IndexByte(rest, '@')
	if n < 0 || isPort(rest[:n]) || strings.HasPrefix(rest[n:], "@sha256:") {
		return finding{}, false
	}
	// People do not encode the "@" in a password; the host follows the last.
	authority := skip(rest, n, func(c byte) bool { return !oneOf(c, "/?,") })
	n = strings.LastIndexByte(rest[:authority], '@')
	return finding{span{colon + 1, colon + 1 + n}, "url-password", byContext}, !isPlaceholder(rest[:n])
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

// findCurlPassword finds the password in the "-u user:password" of the curl
// command at i.
func findCurlPassword(text string, i int) (finding, bool) {
	text = text[:min(len(text), i+maxUserinfo)]
	for command := i; at(text, i) != '\n' || at(text, i-1) == '\\' && i < len(text); i++ {
		if i > command && strings.HasPrefix(text[i:], "curl ") {
			break
		}
		if !strings.HasPrefix(text[i:], " -u") && !strings.HasPrefix(text[i:], " --user") {
			continue
		}
		start := skip(text, skip(text, i+1, isName), func(c byte) bool { return isBlank(c) || c == '=' })
		login, quoted := quotedValue(text, start)
		if !quoted {
			login = bareValue(text, login.start)
		}
		if _, secret, ok := strings.Cut(login.in(text), ":"); ok && !strings.HasPrefix(text[i:], " --user-") {
			f := finding{span{login.end - len(secret), login.end}, "curl-auth-user", byContext}
			return f, !isPlaceholder(secret) && !strings.HasPrefix(secret, "//")
		}
	}
	return finding{}, false
}

// findAuthorization finds the credentials of the Authorization header at i.
func findAuthorization(text string, i int) (finding, bool) {
	text = text[:min(len(text), i+maxSecret)]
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
		f := credentials(text, start)
		return f, len(f.in(text)) >= 16 && isLiteral(token, f.in(text))
	}
	f := credentials(text, skip(text, end, isBlank))
	value := f.in(text)
	return f, !isPlaceholder(value) && !isReference(value) && !isWords(value)
}

// findBearer finds a token after "Bearer" at i, without the header's name.
func findBearer(text string, i int) (finding, bool) {
	f := credentials(text, i+len("bearer "))
	return f, len(f.in(text)) >= 16 && isLiteral(token, f.in(text))
}

func credentials(text string, i int) finding {
	end := skip(text, i, func(c byte) bool { return isBase64(c) || oneOf(c, "._~-|%") })
	if !strings.HasSuffix(text[i:end], "...") {
		end = i + len(strings.TrimRight(text[i:end], "."))
	}
	return finding{span{i, end}, "authorization-header", byContext}
}
