package httpapi

import (
	"crypto/sha256"
	"crypto/subtle"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"github.com/engram9/engram9/internal/fault"
)

// TokenVariable names the environment variable that holds the bearer token.
const TokenVariable = "ENGRAM9_TOKEN"

// Exposure returns the warning, if one is due, for serving at a bound address.
func Exposure(addr, token string) *fault.Error {
	if token != "" || loopback(addr) {
		return nil
	}
	return fault.New("%s is open to other machines and there is no token, so anyone who can reach it can read and write this memory", addr).
		Next("set %s, or listen on 127.0.0.1", TokenVariable)
}

// admit says why a request may not be served, if it may not.
func (s *Server) admit(w http.ResponseWriter, r *http.Request) error {
	local, _ := r.Context().Value(http.LocalAddrContextKey).(net.Addr)
	switch {
	// A web page can point its own name at 127.0.0.1, and so become same-origin.
	case local != nil && loopback(local.String()) && !thisMachine(r.Host):
		return statusError{http.StatusForbidden, fault.New("the Host header does not name this machine").Next("use localhost or 127.0.0.1")}
	case crossSite(r):
		return statusError{http.StatusForbidden, fault.New("requests from another site's pages are refused")}
	case s.Token != "" && !bears(r, s.Token):
		w.Header().Set("WWW-Authenticate", "Bearer")
		return statusError{http.StatusUnauthorized, fault.New("the token is missing or wrong").Next(`send "Authorization: Bearer" and the server's %s`, TokenVariable)}
	case r.ContentLength > bodyLimit(r):
		return tooLarge(r)
	}
	return nil
}

func hostOf(addr string) string { return strings.ToLower((&url.URL{Host: addr}).Hostname()) }

func loopback(addr string) bool {
	ip, _ := netip.ParseAddr(hostOf(addr))
	return ip.Unmap().IsLoopback()
}

// thisMachine reports whether a Host header is one that no DNS server has a say in.
func thisMachine(host string) bool {
	ip, _ := netip.ParseAddr(hostOf(host))
	return loopback(host) || ip.IsUnspecified() || hostOf(host) == "localhost"
}

var origins = http.NewCrossOriginProtection()

// crossSite judges every request as a POST, since the stock check lets any GET by.
func crossSite(r *http.Request) bool {
	post := *r
	post.Method = http.MethodPost
	return origins.Check(&post) != nil
}

func bears(r *http.Request, token string) bool {
	scheme, given, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return sameToken(given, token) && strings.EqualFold(scheme, "Bearer")
}

// sameToken compares digests, so that the time taken does not tell even the length.
func sameToken(given, token string) bool {
	got, want := sha256.Sum256([]byte(strings.TrimSpace(given))), sha256.Sum256([]byte(token))
	return subtle.ConstantTimeCompare(got[:], want[:]) == 1
}
