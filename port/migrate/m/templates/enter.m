% The start of a recorded function. It calls the recorder only when a call is due, or its arguments have a new size.
% The variables are global so that the last call can be read at the end. `clear all` empties them, and a call is then due.
global octport_args_{number} octport_due_{number} octport_sizes_{number};
{gather} end;
if --octport_due_{number} > 0 && any (octport_sizes_{number} == sizeof (octport_args_{number}){outputs}),
  octport_call = 0;
else,
  [octport_call, octport_due_{number}, octport_sizes_{number}] = octport_record ('enter', {number},
    octport_args_{number}, nargout, octport_due_{number}, sizeof (octport_args_{number}){outputs});
end;
