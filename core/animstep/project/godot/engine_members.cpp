// The properties and methods of the classes that games put their own scripts on.
#include <animstep/formats/data_builder.hpp>
#include <animstep/project/godot/script.hpp>

namespace animstep::godot {

bool is_known_class(std::string_view type) {
    return is_among(
        "Node, Node2D, Node3D, Spatial, CanvasLayer, Control, Marker2D, Marker3D, Position2D, Position3D, "
        "CharacterBody2D, CharacterBody3D, KinematicBody, KinematicBody2D, Area, Area2D, Area3D, StaticBody, "
        "StaticBody2D, StaticBody3D, AnimatableBody2D, AnimatableBody3D, RigidBody, RigidBody2D, RigidBody3D, "
        "CanvasItem, CollisionObject2D, CollisionObject3D, PhysicsBody2D, PhysicsBody3D, "
        "CollisionShape, CollisionShape2D, CollisionShape3D, Sprite, Sprite2D, AnimatedSprite, AnimatedSprite2D",
        type);
}

bool is_engine_property(std::string_view name) {
    return is_among(
        // Any node
        "_*, name, owner, filename, scene_file_path, unique_name_in_owner, multiplayer, custom_multiplayer, script, "
        "process_*, pause_mode, physics_*, auto_translate*, editor_description, "
        // What is drawn and placed
        "visible, modulate, self_modulate, show_behind_parent, show_on_top, top_level, clip_*, light_mask, "
        "visibility_*, z_*, y_sort_enabled, texture*, material, use_parent_material, position, rotation*, scale, skew, "
        "transform, global_*, translation, basis, quaternion, gizmo*, layer, follow_viewport_*, custom_viewport, "
        // Bodies, areas and shapes
        "disable_mode, collision_*, input_*, axis_lock_*, motion_mode, up_direction, velocity, slide_on_ceiling, "
        "max_slides, wall_min_slide_angle, floor_*, platform_*, safe_margin, move_lock_*, moving_platform_*, "
        "monitoring, monitorable, priority, gravity*, linear_*, angular_*, audio_bus_*, wind_*, reverb_*, "
        "space_override, constant_*, friction, bounce, sync_to_physics, mass, weight, inertia, center_of_mass*, "
        "custom_integrator, continuous_cd, max_contacts_reported, contacts_reported, contact_monitor, sleeping, "
        "can_sleep, lock_rotation, freeze*, mode, applied_*, layers, shape, disabled, one_way_*, debug_*, "
        // Sprites
        "centered, offset*, flip_*, hframes, vframes, frame*, region_*, normal_map, sprite_frames, animation, "
        "autoplay, "
        "speed_scale, playing, "
        // Controls
        "anchor*, margin_*, rect_*, size*, custom_*, layout_*, grow_*, pivot_*, focus_*, mouse_*, theme*, tooltip_*, "
        "hint_tooltip, localize_numeral_system, shortcut_context, accessibility_*",
        name);
}

bool is_engine_method(std::string_view name) {
    if (name.starts_with("set_") && is_engine_property(name.substr(4))) return true;
    return is_among(
        "_*, get*, is_*, has_*, can_*, find_*, add_*, remove_*, to_*, call*, emit_signal, connect, disconnect, free, "
        "cancel_free, queue_*, notif*, propagate_*, property_*, print_*, rpc*, rset*, tr, tr_n, atr, atr_n, duplicate, "
        "replace_by, reparent, raise, request_ready, create_tween, update*, force_*, reset_*, show, show_modal, hide, "
        "draw_*, make_*, move_*, look_at*, rotate*, translate*, scale_object_local, global_*, orthonormalize, "
        "clear_*, apply_*, test_m*, overlaps_*, shape_*, create_shape_owner, resource_changed, play, play_backwards, "
        "pause, stop, accept_event, drop_data, accessibility_*, grab_*, release_focus, warp_mouse, "
        "minimum_size_changed, "
        "begin_bulk_theme_override, end_bulk_theme_override, "
        // Setters that aren't named after a property
        "set, set_deferred, set_indexed, set_meta, set_block_signals, set_message_translation, set_translation_*, "
        "set_process, set_display_folded, set_editable_instance, set_multiplayer_authority, set_network_master, "
        "set_scene_instance_load_placeholder, set_thread_safe, set_deferred_thread_group, set_as_top*, set_notify_*, "
        "set_draw_behind_parent, set_instance_shader_parameter, set_identity, set_disable_scale, "
        "set_subgizmo_selection, "
        "set_ignore_transform_notification, set_pickable, set_ray_pickable, set_capture_input_on_drag, set_axis_*, "
        "set_use_*, set_continuous_*, set_slide_on_ceiling_enabled, set_contact_*, set_lock_rotation_enabled, "
        "set_audio_bus, set_space_override_mode, set_enable_debug_fill, set_region, set_follow_viewport, set_begin, "
        "set_end, set_margin*, set_?_size_flags, set_?_grow_direction, set_stretch_ratio, set_tooltip, set_drag_*, "
        "set_default_cursor_shape, set_force_pass_scroll_events",
        name);
}

}  // namespace animstep::godot
