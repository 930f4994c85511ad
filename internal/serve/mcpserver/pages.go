package mcpserver

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/engram9/engram9/internal/text/inert"
)

const (
	pagePrefix   = "engram9://wiki/"
	markdownType = "text/markdown"
	pagesPerList = 100
)

func addPages(s *mcp.Server, open Opener) {
	s.AddResourceTemplate(&mcp.ResourceTemplate{
		Name: "page", URITemplate: pagePrefix + "{+path}", MIMEType: markdownType,
		Description: "A page of the wiki, such as semantic/api.md: a subject's current facts, with sources and history.",
	}, open.readPage)
	// The SDK lists only resources that were added ahead of time.
	s.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
			asked, ok := req.(*mcp.ListResourcesRequest)
			if !ok {
				return next(ctx, method, req)
			}
			var cursor string
			if asked.Params != nil {
				cursor, asked.Params.Cursor = asked.Params.Cursor, ""
			}
			r, err := next(ctx, method, req)
			if list, ok := r.(*mcp.ListResourcesResult); ok && err == nil {
				err = open.listPages(ctx, cursor, list)
			}
			return r, err
		}
	})
}

func (open Opener) listPages(ctx context.Context, cursor string, into *mcp.ListResourcesResult) error {
	after, err := base64.RawURLEncoding.DecodeString(cursor)
	if err != nil {
		return &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "that is no cursor of ours; list again without one"}
	}
	store, err := open(ctx)
	if err != nil {
		return nil // clients list as they connect, and the tools will say what is wrong
	}
	pages, err := store.Pages(ctx, string(after), pagesPerList+1)
	if len(pages) > pagesPerList {
		pages = pages[:pagesPerList]
		into.NextCursor = base64.RawURLEncoding.EncodeToString([]byte(pages[pagesPerList-1].Path))
	}
	for _, p := range pages {
		into.Resources = append(into.Resources, &mcp.Resource{
			URI: pagePrefix + (&url.URL{Path: p.Path}).EscapedPath(), Name: p.Path, MIMEType: markdownType,
			Title: clip(p.Title, shortText), Description: clip(p.Description, shortText),
		})
	}
	return err
}

func (open Opener) readPage(ctx context.Context, req *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
	name, err := url.PathUnescape(strings.TrimPrefix(req.Params.URI, pagePrefix))
	if err != nil {
		return nil, mcp.ResourceNotFoundError(req.Params.URI)
	}
	store, err := open(ctx)
	if err != nil {
		return nil, fmt.Errorf("%w; %s", err, failed(err).Hint)
	}
	text, err := store.Page(ctx, name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, mcp.ResourceNotFoundError(req.Params.URI)
	} else if err != nil {
		return nil, err
	}
	if part := portion(text, 0, 2*maxResult); len(part) < len(text) {
		text = fmt.Sprintf("%s\n\n(The page goes on: call memory_get with id %q and offset %d.)\n", part, name, len(part))
	}
	return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{Text: inert.Tags(text)}}}, nil
}
