// Package loopback keeps web pages away from servers that trust whoever is on
// this machine.
package loopback

import (
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"github.com/engram9/engram9/internal/fault"
)

// Admit says why a request looks like the work of a web page, if it does.
func Admit(r *http.Request) error {
	// A web page can point its own name at 127.0.0.1, and so become same-origin.
	if local, ok := r.Context().Value(http.LocalAddrContextKey).(net.Addr); ok && Is(local.String()) && !ThisMachine(r.Host) {
		return fault.New("the Host header does not name this machine").Next("use localhost or 127.0.0.1")
	}
	post := *r
	post.Method = http.MethodPost // the stock check lets any GET by
	if new(http.CrossOriginProtection).Check(&post) != nil {
		return fault.New("requests from another site's pages are refused")
	}
	return nil
}

// Is reports whether HOST[:PORT] is a loopback address.
func Is(addr string) bool {
	ip, _ := netip.ParseAddr(hostOf(addr))
	return ip.Unmap().IsLoopback()
}

// ThisMachine reports whether HOST[:PORT] means this machine, whatever any DNS
// server says.
func ThisMachine(addr string) bool {
	ip, _ := netip.ParseAddr(hostOf(addr))
	return Is(addr) || ip.IsUnspecified() || hostOf(addr) == "localhost"
}

func hostOf(addr string) string { return strings.ToLower((&url.URL{Host: addr}).Hostname()) }
