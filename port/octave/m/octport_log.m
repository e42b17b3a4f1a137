function taken = octport_log (kind, values)
  % Log numbers under a kind (see Event in batch.py).
  % With 'draws' alone: count the draws so far. With no arguments: return the log, and empty it.
  persistent kinds = [] entries = {} count = 0 total = 0 draws = 0;
  mlock ();
  if nargin == 0
    taken = [];
    if count > 0
      entries = entries(1:count);
      taken = {kinds(1:count), cellfun('numel', entries), vertcat(entries{:})};
      kinds = []; entries = {}; count = 0; total = 0; draws = 0;
    end
  elseif nargin == 1
    taken = draws;
  elseif count >= 1e6 || total > 5e7
    kinds(count) = 0;
  else
    count = count + 1;
    if count > numel (kinds)
      kinds(2 * count) = 0;
      entries{2 * count} = [];
    end
    kinds(count) = kind;
    entries{count} = double (values(:));
    total = total + numel (values);
    draws = draws + (kind <= 4);
  end
end
