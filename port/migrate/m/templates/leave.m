% Goes before each `return`, and at the end of the function.
if {guard}octport_call, octport_record ('leave', octport_call, {{{outputs}}}); end;
