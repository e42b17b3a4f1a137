function octport_keep (name, value)
  % For instrumented sources: send back the first value that is kept under this name.
  kept = octport_state ('kept');
  if ~isfield (kept, name)
    kept.(name) = value;
    octport_state ('kept', kept);
  end
end
