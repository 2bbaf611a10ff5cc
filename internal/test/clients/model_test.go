//go:build clients && linux

package clients

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/goccy/go-json"
)

// object is JSON in one of the model APIs.
type object = map[string]any

// turn is one answer of the mock model: text, a tool call or an error.
type turn struct {
	text string
	tool string
	// namespace holds the tool, where Codex has it from an MCP server.
	namespace string
	// input is the tool's. For Codex, a string makes it a free-form call such as apply_patch.
	input any
	// status, if set, fails the request.
	status int
	// stall holds the answer back until the client gives up.
	stall bool
	// from, if set, makes the turn from the text of the request.
	from func(request string) turn
}

// model stands in for the Anthropic, OpenAI and Gemini APIs.
type model struct {
	mutex    sync.Mutex
	scripts  [][]turn
	requests []string
}

var scriptName = regexp.MustCompile(`play-(\d{3})`)

// script returns a prompt to which the model answers with turns, and then with done(prompt).
func (m *model) script(turns ...turn) (prompt string) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.scripts = append(m.scripts, turns)
	return fmt.Sprintf("play-%03d", len(m.scripts)-1)
}

func done(prompt string) string { return "DONE-" + scriptName.FindStringSubmatch(prompt)[1] }

// heard returns all the text in the latest request that offered tools: what the model knows.
func (m *model) heard() string {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if len(m.requests) == 0 {
		return ""
	}
	return m.requests[len(m.requests)-1]
}

// count returns how many requests have offered tools.
func (m *model) count() int {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return len(m.requests)
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	raw, _ := io.ReadAll(r.Body)
	var body object
	if r.Method != http.MethodPost || json.Unmarshal(raw, &body) != nil {
		http.NotFound(w, r)
		return
	}
	if strings.Contains(strings.ToLower(strings.ReplaceAll(r.URL.Path, "_", "")), "counttokens") {
		sendJSON(w, http.StatusOK, object{"input_tokens": 1, "totalTokens": 1})
		return
	}
	// Titles and summaries are asked for without tools, or by Codex in a thread of their own.
	next, text := turn{text: "aside"}, strings.Join(stringsIn(body), "\n")
	tools, _ := body["tools"].([]any)
	if (len(tools) > 0 || strings.Contains(string(raw), `"additional_tools"`)) && !strings.Contains(text, `"thread_source":"thread_title"`) {
		next = m.next(text)
	}
	id := fmt.Sprintf("%04d", m.count())
	switch path := r.URL.Path; {
	case next.stall:
		<-r.Context().Done()
	case next.status != 0:
		sendJSON(w, next.status, object{"type": "error", "error": object{"type": "invalid_request_error", "message": "scripted failure"}})
	case strings.HasSuffix(path, ":generateContent"):
		sendJSON(w, http.StatusOK, geminiAnswer(next))
	case strings.HasSuffix(path, ":streamGenerateContent"):
		sendEvents(w, geminiAnswer(next))
	case strings.HasSuffix(path, "/chat/completions"):
		sendChat(w, id, body, next)
	case strings.HasSuffix(path, "/responses"):
		sendEvents(w, openAIEvents(id, next)...)
	default:
		sendEvents(w, anthropicEvents(id, body["model"], next)...)
	}
}

func (m *model) next(request string) turn {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.requests = append(m.requests, request)
	prompts := scriptName.FindAllString(request, -1)
	if len(prompts) == 0 {
		return turn{text: "unscripted"}
	}
	prompt, index := slices.Max(prompts), 0
	_, _ = fmt.Sscanf(prompt, "play-%03d", &index)
	if len(m.scripts[index]) == 0 {
		return turn{text: done(prompt)}
	}
	next := m.scripts[index][0]
	m.scripts[index] = m.scripts[index][1:]
	if next.from != nil {
		return next.from(request)
	}
	return next
}

func stringsIn(value any) (found []string) {
	switch value := value.(type) {
	case string:
		return []string{value}
	case []any:
		for _, item := range value {
			found = append(found, stringsIn(item)...)
		}
	case object:
		for _, item := range value {
			found = append(found, stringsIn(item)...)
		}
	}
	return found
}

func encode(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}

func sendJSON(w http.ResponseWriter, status int, value object) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	fmt.Fprint(w, encode(value))
}

func sendEvents(w http.ResponseWriter, events ...object) {
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events {
		if name, ok := event["type"]; ok {
			fmt.Fprintf(w, "event: %s\n", name)
		}
		fmt.Fprintf(w, "data: %s\n\n", encode(event))
	}
}

func anthropicEvents(id string, modelName any, t turn) []object {
	block, delta, stop := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": t.text}, "end_turn"
	if t.tool != "" {
		block = object{"type": "tool_use", "id": "toolu_" + id, "name": t.tool, "input": object{}}
		delta, stop = object{"type": "input_json_delta", "partial_json": encode(t.input)}, "tool_use"
	}
	usage := object{"input_tokens": 1, "output_tokens": 1}
	return []object{
		{"type": "message_start", "message": object{
			"id": "msg_" + id, "type": "message", "role": "assistant", "model": modelName, "content": []any{}, "usage": usage,
		}},
		{"type": "content_block_start", "index": 0, "content_block": block},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": usage},
		{"type": "message_stop"},
	}
}

func openAIEvents(id string, t turn) []object {
	item := object{"type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": t.text}}}
	if input, freeForm := t.input.(string); freeForm {
		item = object{"type": "custom_tool_call", "call_id": "call_" + id, "name": t.tool, "input": input}
	} else if t.tool != "" {
		item = object{"type": "function_call", "call_id": "call_" + id, "name": t.tool, "arguments": encode(t.input)}
	}
	if t.namespace != "" {
		item["namespace"] = t.namespace
	}
	item["id"] = "item_" + id
	return []object{
		{"type": "response.created", "response": object{"id": "resp_" + id}},
		{"type": "response.output_item.done", "output_index": 0, "item": item},
		{"type": "response.completed", "response": object{"id": "resp_" + id}},
	}
}

func geminiAnswer(t turn) object {
	part := object{"text": cmp.Or(t.text, "-")}
	if t.tool != "" {
		part = object{"functionCall": object{"name": t.tool, "args": t.input}}
	}
	return object{"candidates": []object{{"content": object{"role": "model", "parts": []object{part}}, "finishReason": "STOP"}}}
}

// sendChat answers in the format of OpenAI's Chat Completions.
func sendChat(w http.ResponseWriter, id string, request object, t turn) {
	message, finish := object{"role": "assistant", "content": t.text}, "stop"
	if t.tool != "" {
		call := object{"index": 0, "id": "call_" + id, "type": "function", "function": object{"name": t.tool, "arguments": encode(t.input)}}
		message["tool_calls"], finish = []object{call}, "tool_calls"
	}
	answer := func(choice object) object {
		usage := object{"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
		return object{"id": "chat-" + id, "model": request["model"], "choices": []object{choice}, "usage": usage}
	}
	if request["stream"] != true {
		sendJSON(w, http.StatusOK, answer(object{"index": 0, "message": message, "finish_reason": finish}))
		return
	}
	sendEvents(w, answer(object{"index": 0, "delta": message}), answer(object{"index": 0, "delta": object{}, "finish_reason": finish}))
	fmt.Fprint(w, "data: [DONE]\n\n")
}
