"""The debate, as a subgraph. Each node takes one step in all the debates that are ready for it.

They go together because an invocation costs more than a built-in debate does. A debate that waits for a model stays in
`context.calls`, and a later invocation takes it up. Those that come out have ended.
"""
