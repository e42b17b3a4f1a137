function varargout = octport_record (action, varargin)
  % Keep a sample of the calls that the probes report. Each event is saved at once, in case Octave is stopped.
  persistent state;
  mlock ();
  switch action
    case 'start'
      state = struct ('folder', varargin{1}, 'events', 0, 'serial', 0, 'functions', {{}}, 'open', {{}}, 'evals', {{}});
    case 'enter'
      [state, varargout{1:3}] = enter (state, varargin{:});
    case 'leave'
      [serial, names] = varargin{:};
      outputs = {};
      for name = names
        if ~evalin ('caller', ['builtin (''exist'', ''', name{1}, ''', ''var'')'])
          break;
        elseif strcmp (name{1}, 'varargout')
          outputs = [outputs, evalin('caller', 'varargout')(:)'];
        else
          outputs{end + 1} = evalin ('caller', name{1});
        end
      end
      state = leave (state, serial, outputs);
    case 'note_eval'
      varargout{1} = varargin(3:end);
      state = note_eval (state, varargin{1:3});
    case 'finish'
      finish (state);
      state = [];
  end
end

function [state, serial, due, sizes] = enter (state, number, args, outputs_asked, due, size_now)
  if number > numel (state.functions) || isempty (state.functions{number})
    state.functions{number} = struct ('count', 0, 'due', 1, 'sizes', [], 'kinds', {{}}, 'shapes', {{}}, ...
                                      'bytes', 0, 'latest', []);
    state = write (state, struct ('event', 'count', 'number', number, 'count', 1));
  end
  f = state.functions{number};
  f.count = f.count + max ([f.due - due, 1]);
  % The first hundred calls are all looked at. After that: each power of ten, and any of a new size.
  f.due = merge (f.count < 100, 1, 10 ^ numel (sprintf ('%d', f.count)) - f.count);
  f.sizes = [f.sizes(f.sizes ~= size_now), size_now];

  [kind, shape] = describe (args, outputs_asked);
  new_kind = numel (f.kinds) < 50 && ~any (strcmp (kind, f.kinds));
  new_shape = numel (f.shapes) < 30 && ~any (strcmp (shape, f.shapes));
  spread = any (f.count == [1, 2, 3, 10, 30, 10 .^ (2:9)]);
  f.kinds(end + 1:end + new_kind) = {kind};
  f.shapes(end + 1:end + new_shape) = {shape};
  wanted = new_kind || ((new_shape || spread) && f.bytes < 2^27);

  state.serial = state.serial + 1;
  state.open{end + 1} = struct ('event', 'call', 'number', number, 'count', f.count, 'serial', state.serial, ...
                                'wanted', wanted, 'args', {args}, 'outputs_asked', outputs_asked, ...
                                'folder', pwd (), 'path', path (), 'start', marks (), 'globals', users_globals ());
  state.functions{number} = f;
  serial = state.serial;
  due = f.due;
  sizes = f.sizes;
end

function [kind, shape] = describe (args, outputs_asked)
  % A kind tells scalars, rows, columns and matrices apart. A shape has the sizes as well.
  kind = shape = sprintf ('%d', outputs_asked);
  for arg = args
    value = arg{1};
    dimensions = builtin ('size', value);
    kind = [kind, ' ', class(value), sprintf('%d', min (dimensions, 2), issparse (value), iscomplex (value))];
    shape = [shape, ' ', sprintf('%d,', dimensions)];
    if is_function_handle (value)
      kind = [kind, func2str(value)];
    end
  end
  shape = [kind, shape];
end

function state = leave (state, serial, outputs)
  % Calls above this one on the stack ended in an error that was caught.
  while state.open{end}.serial ~= serial
    state.open(end) = [];
  end
  call = state.open{end};
  state.open(end) = [];
  call.outputs = outputs;
  call.stop = marks ();
  state.functions{call.number}.latest = call;
  if call.wanted
    [state, bytes] = write (state, call);
    state.functions{call.number}.bytes += bytes;
  end
end

function now = marks ()
  % How much has been drawn and printed, and how many answers for `input` are left.
  now = [octport_position(), numel(octport_state ('answers'))];
end

function octport_values = users_globals ()
  octport_values = struct ();
  octport_names = builtin ('who', 'global');
  for octport_name = octport_names(~strncmp (octport_names, 'octport_', 8))(:)'
    eval (sprintf ('global %s; octport_values.%s = %s;', octport_name{[1, 1, 1]}));
  end
end

function state = note_eval (state, number, line, text)
  if ischar (text)
    key = sprintf ('%d %d %s', number, line, text);
    % A few different texts are enough to show that a line's text varies.
    if ~any (strcmp (key, state.evals)) && sum (strncmp (key, state.evals, numel (key) - numel (text))) < 5
      state.evals{end + 1} = key;
      state = write (state, struct ('event', 'eval', 'number', number, 'line', line, 'text', text));
    end
  end
end

function finish (state)
  % As a row, since Octave 10 goes once through a loop over a 0-by-1 array.
  for number = find (~cellfun ('isempty', state.functions))(:)'
    f = state.functions{number};
    eval (sprintf ('global octport_args_%d octport_due_%d; args = octport_args_%d; due = octport_due_%d;', ...
                   number * ones (1, 4)));
    unseen = max ([f.due - due, 0]);
    last = f.latest;
    if ~isempty (last) && unseen > 0
      % The probe let the last call through, so only its arguments are known.
      last = rmfield (last, {'outputs', 'stop'});
      last.args = args;
      last.count = f.count + unseen;
      last.wanted = false;
    end
    if ~isempty (last) && ~last.wanted
      state = write (state, last);
    end
    state = write (state, struct ('event', 'count', 'number', number, 'count', f.count + unseen));
  end
  write (state, struct ('event', 'finish', 'stop', marks ()));
end

function [state, bytes] = write (state, event)
  state.events = state.events + 1;
  file = sprintf ('%s/%06d', state.folder, state.events);
  bytes = 0;
  % A value that cannot be saved must not stop the user's script.
  try
    if sizeof (event) < 2^30
      event = octport_pack (event);
      save ('-v6', file, 'event');
      bytes = stat (file).size;
      rename (file, [file, '.mat']);
    end
  end
end
