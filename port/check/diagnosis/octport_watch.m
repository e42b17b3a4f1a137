function octport_watch (key, value)
  % Note one assignment of an instrumented source. The limits are those of watch.py.
  kept = octport_state ('kept');
  if ~isfield (kept, 'clock')
    kept.clock = 0;
  elseif kept.clock > 50000
    error ('octport:watch', 'too many assignments to watch');
  end
  kept.clock = kept.clock + 1;
  if ~(isnumeric (value) || islogical (value)) || issparse (value) || numel (value) > 200000
    value = [];
  end
  if isfield (kept, key)
    writes = kept.(key);
  else
    writes = struct ('count', 0, 'first', {{}}, 'last', [], 'times', []);
  end
  writes.count = writes.count + 1;
  writes.last = value;
  writes.times(min (writes.count, 4)) = kept.clock;
  if writes.count <= 3
    writes.first{end + 1} = value;
  end
  kept.(key) = writes;
  octport_state ('kept', kept);
end
